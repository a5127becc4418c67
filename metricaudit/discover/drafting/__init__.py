"""From the files of a project to a draft of its manifest, and from the draft to text."""
