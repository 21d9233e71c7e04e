"""The gold standard on the server: by rule, by adjudication, its dictionary check and its releases."""
