"""What a person is told about a decision, at the terminal and in the browser. It needs one view."""
