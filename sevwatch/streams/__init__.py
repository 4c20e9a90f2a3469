"""Where events come from (files, helpdesks, Kafka) and the one loop that applies them."""
