"""A lake in object storage. Imported only for an s3:// address."""
