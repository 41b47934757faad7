"""Reading users' documents, and writing them safely."""
