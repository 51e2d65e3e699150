"""SQL for exports."""
