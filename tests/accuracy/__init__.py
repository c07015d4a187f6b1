"""How well references and relations are read from real texts."""
