"""Pictures of the Chicago Express map."""
