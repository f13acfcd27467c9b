"""What `mceval init` proposes: a criteria file to start from."""
