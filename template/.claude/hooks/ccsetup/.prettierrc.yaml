---
# Reformatting these files would make updates of their template clash.
# Prettier reads no ignore file in here, so it gets an empty range to format.
rangeEnd: 0
