"""Children that are forked from a server which has already imported them. A fresh Python costs far more."""
