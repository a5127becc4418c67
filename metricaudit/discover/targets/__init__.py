"""What a command is run on: a path, the files of a commit, a submission or a bare folder."""
