"""Each solver reads the text back and works forwards, or through a tool that the generator does not use."""
