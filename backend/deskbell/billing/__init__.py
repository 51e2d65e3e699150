"""Payments through Stripe: a business's subscription, and its customers' deposits."""
