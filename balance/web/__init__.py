"""The live page: `balance serve`. It needs the extra `web`."""
