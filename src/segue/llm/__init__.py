"""The client for a chat server, which scoring and titles share."""
