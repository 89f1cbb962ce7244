"""`distance_parser`: constituency trees from one syntactic distance per gap."""
