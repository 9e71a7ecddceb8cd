"""What every kind of study shares: settings, methods, data set and results folder."""
