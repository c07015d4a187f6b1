"""Sending runs to other machines, through RabbitMQ."""
