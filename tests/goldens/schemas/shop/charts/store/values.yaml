# The port that the store listens on.
port: 6379
