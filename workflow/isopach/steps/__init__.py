"""The steps that the workflow's rules call."""
