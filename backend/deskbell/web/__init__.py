"""HTTP in and out: helpers for requests and responses, and the SSRF-safe client."""
