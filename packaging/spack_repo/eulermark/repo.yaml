repo:
  namespace: eulermark
  api: v2.0
