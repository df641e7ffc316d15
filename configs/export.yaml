run: null        # a finished run; for format=onnx, also an export
output: null     # a new folder
format: native   # native keeps the model as the run saved it; merged adds adapters into their base; onnx is for predicting on a CPU without torch
precision: fp32  # of the ONNX graph: fp32, or int8, which is smaller and quicker
license: null    # the Hub's id of the licence that you offer it under, such as mit or cc-by-nc-sa-4.0
upload: null     # a Hub id, such as my-team/tagger, to upload it to
private: true    # whether a repository that the upload creates is private
