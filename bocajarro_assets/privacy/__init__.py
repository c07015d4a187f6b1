"""What is withheld from every outlet."""
