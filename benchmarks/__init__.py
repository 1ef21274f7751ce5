"""Speed, measured beside the peer in the same run. See docs/performance.md."""
