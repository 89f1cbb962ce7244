title: spacy-structparse
description: >
  Download the public treebanks, then train, evaluate and package the constituency parser.
  To set a variable, name this folder first: `spacy project run train . --vars.gpu 0`.

vars:
  gpu: -1                       # The GPU to use, or -1 for the CPU.
  mirror: ""                    # A folder with copies of the corpora, to use in place of the network.
  sources: ""                   # A source list of your own, in the format of datasets/sources.toml.
  treebanks: masc craft
  corpus: corpus/english        # Where the treebanks go, as <split>/<treebank>/.
  config: configs/distance_parser.cfg
  overrides: ""                 # Config overrides, such as "--nlp.lang id".
  name: distance_parser         # Of the training folder, the metrics and the package.
  version: 0.1.0

directories: [corpus, training, metrics, packages]

workflows:
  train: [download, train-parser, evaluate-parser]

commands:
  - name: download
    help: Download the treebanks and verify their checksums.
    script:
      - >-
        python -m spacy_structparse download ${vars.treebanks} --output "${vars.corpus}"
        "--mirror=${vars.mirror}" "--sources=${vars.sources}"
    outputs: ["${vars.corpus}"]

  - name: train-parser
    help: Train distance_parser. If this is stopped, run it again to resume.
    script:
      - >-
        python -m spacy_structparse train "${vars.config}" --output "training/${vars.name}"
        --paths.train "${vars.corpus}/train" --paths.dev "${vars.corpus}/dev"
        --gpu-id ${vars.gpu} ${vars.overrides}
    deps: ["${vars.corpus}/train", "${vars.corpus}/dev", "${vars.config}"]
    outputs: ["training/${vars.name}/model-best"]

  - name: evaluate-parser
    help: Score the trained parser on each treebank's test split.
    script:
      - >-
        python -m spacy_structparse evaluate "${vars.corpus}/test" --by-folder
        --model "training/${vars.name}/model-best" --output "metrics/${vars.name}.json"
        --gpu-id ${vars.gpu}
    deps: ["training/${vars.name}/model-best", "${vars.corpus}/test"]
    outputs: ["metrics/${vars.name}.json"]

  - name: package
    help: Build an installable wheel of the trained pipeline.
    script:
      - >-
        python -m spacy package "training/${vars.name}/model-best" packages
        --name ${vars.name} --version ${vars.version} --build wheel --force
    deps: ["training/${vars.name}/model-best"]
    outputs: [packages]

  - name: bundle-parser
    help: Make the trained parser this package's bundled weights.
    script:
      - >-
        python -m spacy_structparse bundle "training/${vars.name}/model-best"
        spacy_structparse/pretrained/distance_parser
    deps: ["training/${vars.name}/model-best"]
    outputs: [spacy_structparse/pretrained/distance_parser/model]
