"""The `solid` kind of study: rock units or assays in three dimensions, from drill holes."""
