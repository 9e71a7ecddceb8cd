"""What studies of logs and of NMR share: wells' curves and tops, read, learned from and written."""
