"""From annotators' work to a corpus: deciding the `gold`, `adjudication`, the `dictionary_check`, and `releases`."""
