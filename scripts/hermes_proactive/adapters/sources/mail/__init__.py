"""The formats of mail: MIME, mbox and the names of folders."""
