verb: null  # the command to download for, which may also come first as a plain word; null tells it by the settings
