title: spacy-structparse
description: >
  Download the public corpora, then train, evaluate and package each component.
  To set a variable, name this folder first: `spacy project run train . --vars.gpu 0`.
  To train again over a finished run, add `--vars.earlier_run overwrite`.
  Write paths with forward slashes, on Windows too.

vars:
  gpu: -1        # The GPU to use, or -1 for the CPU.
  mirror: ""     # A folder with copies of the corpora, to use in place of the network.
  sources: ""    # A source list of your own, in the format of datasets/sources.toml.
  earlier_run: no-overwrite  # Or `overwrite`, to let training replace a run that it cannot resume.
  version: 0.1.0
  # For each component: the corpora, the folder for them, the config, overrides of it such as
  # "nlp.lang=id", and the name of the training folder, the metrics and the package.
  parser:
    corpora: masc craft
    folder: corpus/english
    config: configs/distance_parser.cfg
    overrides: ""
    name: distance_parser
  # The parser on a pretrained encoder, which is also the teacher.
  transformer:
    config: configs/distance_parser_transformer.cfg
    encoder: FacebookAI/roberta-base
    overrides: ""
    name: transformer_parser
  # Its student. To distil for your own domain, set `text` and start at `label-text`.
  distil:
    corpora: >-
      earnings_calls podcasts icsi committees topical_chat casino schema_guided ubuntu_irc
      banking77 stack_posts stack_comments goemotions squality novels scp_tales contracts
      supreme_court court_decisions site_policy cebab dstc11 wikinews congress_press tatqa enron
      recipes handbook open_source_guides rust_book wikipedia state_of_the_union biology pubmedqa
      clinc snips
    mirror: ""
    folder: corpus/distil
    text: corpus/distil/text
    words: 2400000  # Of the 4 million that the corpora give; 0 for all.
    processes: 2   # For the teacher's parsing. It must be 1 on a GPU.
    config: configs/distance_parser_distilled.cfg
    overrides: ""
    name: distilled_parser
  forms:
    corpora: geo
    folder: corpus/forms
    config: configs/sketch_semparser_scratch.cfg
    overrides: ""
    name: sketch_semparser
  tibetan:
    corpora: >-
      ntrex sib200 84000 soas_classical soas_old soas_taranatha nanhai tibetan_news kangyur
      botok_words verb_stems
    folder: corpus/tibetan
    config: configs/tibetan_sentencizer.cfg
    overrides: ""
    name: tibetan_sentencizer

directories: [corpus, training, metrics, packages]

workflows:
  train:
    - download-parser
    - train-parser
    - evaluate-parser
    - download-forms
    - train-forms
    - evaluate-forms
    - download-tibetan
    - train-tibetan
    - evaluate-tibetan
  package: [package-parser, package-forms, package-tibetan]
  parser: [download-parser, train-parser, evaluate-parser]
  transformer: [download-parser, train-transformer, evaluate-transformer, package-transformer]
  distil:
    - download-parser
    - train-transformer
    - download-text
    - label-text
    - train-student
    - evaluate-student
  forms: [download-forms, train-forms, evaluate-forms]
  forms-benchmarks: [download-benchmarks, run-benchmarks]
  tibetan: [download-tibetan, train-tibetan, evaluate-tibetan]

# No script may hold a quote, which Weasel leaves in the argument on Windows. A value that may have
# spaces or be empty goes in <angle brackets>, which spacy_structparse/project.py takes off.
commands:
  - name: download-parser
    help: Download the treebanks, and verify their checksums.
    script:
      - >-
        python -m spacy_structparse.project download ${vars.parser.corpora}
        --output <${vars.parser.folder}> --mirror <${vars.mirror}> --sources <${vars.sources}>
    outputs: ["${vars.parser.folder}"]

  - name: train-parser
    help: Train distance_parser. If this is stopped, run it again to resume.
    script:
      - >-
        python -m spacy_structparse.project train <${vars.parser.config}> --${vars.earlier_run}
        --output <training/${vars.parser.name}> --gpu-id ${vars.gpu}
        --paths.train <${vars.parser.folder}/train> --paths.dev <${vars.parser.folder}/dev>
        --set <${vars.parser.overrides}>
    deps: ["${vars.parser.folder}/train", "${vars.parser.folder}/dev", "${vars.parser.config}"]
    outputs: ["training/${vars.parser.name}/model-best"]

  - name: evaluate-parser
    help: Score it on each corpus's test split.
    script:
      - >-
        python -m spacy_structparse.project evaluate <${vars.parser.folder}/test> --by-folder --brief
        --model <training/${vars.parser.name}/model-best>
        --output <metrics/${vars.parser.name}.json> --gpu-id ${vars.gpu}
    deps: ["training/${vars.parser.name}/model-best", "${vars.parser.folder}/test"]
    outputs: ["metrics/${vars.parser.name}.json"]

  - name: package-parser
    help: Build an installable wheel of it, in packages/.
    script:
      - >-
        python -m spacy package training/${vars.parser.name}/model-best packages
        --name ${vars.parser.name} --version ${vars.version} --build wheel --force
    deps: ["training/${vars.parser.name}/model-best"]

  - name: train-transformer
    help: Train distance_parser on a pretrained encoder. If this is stopped, run it again to resume.
    script:
      - >-
        python -m spacy_structparse.project train <${vars.transformer.config}> --${vars.earlier_run}
        --output <training/${vars.transformer.name}> --gpu-id ${vars.gpu}
        --paths.train <${vars.parser.folder}/train> --paths.dev <${vars.parser.folder}/dev>
        --paths.encoder <${vars.transformer.encoder}> --corpora.train.repair true
        --set <${vars.transformer.overrides}>
    deps: ["${vars.parser.folder}/train", "${vars.parser.folder}/dev", "${vars.transformer.config}"]
    outputs: ["training/${vars.transformer.name}/model-best"]

  - name: evaluate-transformer
    help: Score it on each corpus's test split.
    script:
      - >-
        python -m spacy_structparse.project evaluate <${vars.parser.folder}/test> --by-folder --brief
        --repair --model <training/${vars.transformer.name}/model-best>
        --output <metrics/${vars.transformer.name}.json> --gpu-id ${vars.gpu}
    deps: ["training/${vars.transformer.name}/model-best", "${vars.parser.folder}/test"]
    outputs: ["metrics/${vars.transformer.name}.json"]

  - name: package-transformer
    help: Build an installable wheel of it, in packages/.
    script:
      - >-
        python -m spacy package training/${vars.transformer.name}/model-best packages
        --name ${vars.transformer.name} --version ${vars.version} --build wheel --force
    deps: ["training/${vars.transformer.name}/model-best"]

  - name: download-text
    help: Download raw English, and take a sample that shares no text with the dev and test trees.
    script:
      - >-
        python -m spacy_structparse.project download ${vars.distil.corpora}
        --output <${vars.distil.folder}> --mirror <${vars.distil.mirror}> --sources <${vars.sources}>
      - >-
        python -m spacy_structparse.project prepare-english ${vars.distil.corpora}
        --downloaded <${vars.distil.folder}> --output <${vars.distil.folder}/text>
        --held-out <${vars.parser.folder}/dev> --held-out <${vars.parser.folder}/test>
        --words ${vars.distil.words} --sources <${vars.sources}>
    outputs: ["${vars.distil.folder}/text"]

  - name: label-text
    help: Parse the raw text with the teacher, and keep its probabilities.
    script:
      - >-
        python -m spacy_structparse.project parse <${vars.distil.text}>
        --model <training/${vars.transformer.name}/model-best> --gpu-id ${vars.gpu}
        --processes ${vars.distil.processes} --soft-targets --format docbin
        --output <${vars.distil.folder}/taught>
    deps: ["${vars.distil.text}", "training/${vars.transformer.name}/model-best"]
    outputs: ["${vars.distil.folder}/taught"]

  - name: train-student
    help: Train the small parser on the treebanks and the teacher's trees. Run it again to resume.
    script:
      - >-
        python -m spacy_structparse.project train <${vars.distil.config}> --${vars.earlier_run}
        --output <training/${vars.distil.name}> --gpu-id ${vars.gpu}
        --paths.train <${vars.parser.folder}/train> --paths.dev <${vars.parser.folder}/dev>
        --paths.teacher_trees <${vars.distil.folder}/taught> --set <${vars.distil.overrides}>
    deps: ["${vars.parser.folder}/train", "${vars.distil.folder}/taught", "${vars.distil.config}"]
    outputs: ["training/${vars.distil.name}/model-best"]

  - name: evaluate-student
    help: Score it on each corpus's test split.
    script:
      - >-
        python -m spacy_structparse.project evaluate <${vars.parser.folder}/test> --by-folder --brief
        --repair --model <training/${vars.distil.name}/model-best>
        --output <metrics/${vars.distil.name}.json> --gpu-id ${vars.gpu}
    deps: ["training/${vars.distil.name}/model-best", "${vars.parser.folder}/test"]
    outputs: ["metrics/${vars.distil.name}.json"]

  - name: package-student
    help: Build an installable wheel of it, in packages/.
    script:
      - >-
        python -m spacy package training/${vars.distil.name}/model-best packages
        --name ${vars.distil.name} --version ${vars.version} --build wheel --force
    deps: ["training/${vars.distil.name}/model-best"]

  - name: bundle-parser
    help: Make it this package's bundled weights.
    script:
      - >-
        python -m spacy_structparse.project bundle <training/${vars.distil.name}/model-best>
        spacy_structparse/pretrained/distance_parser
    deps: ["training/${vars.distil.name}/model-best"]
    outputs: [spacy_structparse/pretrained/distance_parser/model]

  - name: download-forms
    help: Download GeoQuery, and make a lexicon of its entities.
    script:
      - >-
        python -m spacy_structparse.project download ${vars.forms.corpora}
        --output <${vars.forms.folder}> --mirror <${vars.mirror}> --sources <${vars.sources}>
      - >-
        python -m spacy_structparse.project lexicon
        <${vars.forms.folder}/all/geo/entities.json> <${vars.forms.folder}/all/geo/funql.tsv>
        --entries configs/geoquery_entries.txt
    outputs: ["${vars.forms.folder}"]

  # GeoQuery has no dev split, so progress is shown on the training pairs and the last model is kept.
  - name: train-forms
    help: Train sketch_semparser. If this is stopped, run it again to resume.
    script:
      - >-
        python -m spacy_structparse.project train <${vars.forms.config}> --${vars.earlier_run}
        --output <training/${vars.forms.name}> --gpu-id ${vars.gpu}
        --paths.train <${vars.forms.folder}/train/geo/funql_train.tsv>
        --paths.dev <${vars.forms.folder}/train/geo/funql_train.tsv>
        --paths.lexicon <${vars.forms.folder}/all/geo/funql.tsv>
        --set <${vars.forms.overrides}>
    deps: ["${vars.forms.folder}/train/geo", "${vars.forms.folder}/all/geo", "${vars.forms.config}"]
    outputs: ["training/${vars.forms.name}/model-last"]

  - name: evaluate-forms
    help: Score it on the test split.
    script:
      - >-
        python -m spacy_structparse.project evaluate <${vars.forms.folder}/test/geo/funql_test.tsv>
        --brief --model <training/${vars.forms.name}/model-last>
        --output <metrics/${vars.forms.name}.json> --gpu-id ${vars.gpu}
    deps: ["training/${vars.forms.name}/model-last", "${vars.forms.folder}/test/geo"]
    outputs: ["metrics/${vars.forms.name}.json"]

  - name: package-forms
    help: Build an installable wheel of it, in packages/.
    script:
      - >-
        python -m spacy package training/${vars.forms.name}/model-last packages
        --name ${vars.forms.name} --version ${vars.version} --build wheel --force
    deps: ["training/${vars.forms.name}/model-last"]

  - name: bundle-forms
    help: Make it this package's bundled weights.
    script:
      - >-
        python -m spacy_structparse.project bundle <training/${vars.forms.name}/model-last>
        spacy_structparse/pretrained/sketch_semparser
    deps: ["training/${vars.forms.name}/model-last"]
    outputs: [spacy_structparse/pretrained/sketch_semparser/model]

  - name: download-benchmarks
    help: Download JOBS, GeoQuery, ATIS and TOP.
    script:
      - >-
        python -m spacy_structparse.project download jobs geo atis top
        --output <${vars.forms.folder}> --mirror <${vars.mirror}> --sources <${vars.sources}>

  - name: run-benchmarks
    help: Train and score three seeds on each of the paper's three benchmarks.
    script:
      - >-
        python benchmarks/forms_accuracy.py ${vars.forms.folder} jobs geo
        --config configs/sketch_semparser_ensemble.cfg --gpu-id ${vars.gpu}
      - >-
        python benchmarks/forms_accuracy.py ${vars.forms.folder} atis
        --config configs/sketch_semparser_long.cfg --gpu-id ${vars.gpu}

  - name: download-tibetan
    help: Download the Tibetan corpora, and verify their checksums.
    script:
      - >-
        python -m spacy_structparse.project download ${vars.tibetan.corpora}
        --output <${vars.tibetan.folder}/raw> --mirror <${vars.mirror}> --sources <${vars.sources}>
      - >-
        python -m spacy_structparse.project prepare-tibetan
        <${vars.tibetan.folder}/raw> <${vars.tibetan.folder}>
    outputs: ["${vars.tibetan.folder}"]

  - name: train-tibetan
    help: Train tibetan_sentencizer. If this is stopped, run it again to resume.
    script:
      - >-
        python -m spacy_structparse.project train <${vars.tibetan.config}> --${vars.earlier_run}
        --output <training/${vars.tibetan.name}> --gpu-id ${vars.gpu}
        --paths.train <${vars.tibetan.folder}/train> --paths.dev <${vars.tibetan.folder}/dev>
        --paths.lexicon <${vars.tibetan.folder}/lexicon.tsv>
        --set <${vars.tibetan.overrides}>
    deps: ["${vars.tibetan.folder}/train", "${vars.tibetan.folder}/dev", "${vars.tibetan.config}"]
    outputs: ["training/${vars.tibetan.name}/model-best"]

  - name: evaluate-tibetan
    help: Score it on each corpus's test split.
    script:
      - >-
        python -m spacy_structparse.project evaluate <${vars.tibetan.folder}/test> --by-file --brief
        --model <training/${vars.tibetan.name}/model-best>
        --output <metrics/${vars.tibetan.name}.json> --gpu-id ${vars.gpu}
    deps: ["training/${vars.tibetan.name}/model-best", "${vars.tibetan.folder}/test"]
    outputs: ["metrics/${vars.tibetan.name}.json"]

  - name: package-tibetan
    help: Build an installable wheel of it, in packages/.
    script:
      - >-
        python -m spacy package training/${vars.tibetan.name}/model-best packages
        --name ${vars.tibetan.name} --version ${vars.version} --build wheel --force
    deps: ["training/${vars.tibetan.name}/model-best"]

  - name: bundle-tibetan
    help: Make it this package's bundled weights.
    script:
      - >-
        python -m spacy_structparse.project bundle <training/${vars.tibetan.name}/model-last>
        spacy_structparse/pretrained/tibetan_sentencizer
    deps: ["training/${vars.tibetan.name}/model-last"]
    outputs: [spacy_structparse/pretrained/tibetan_sentencizer/model]
