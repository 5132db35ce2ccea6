"""The rules that `kontier.web.guard` applies to each request.

`addresses` says which host names and origins are the server's own, `authentication` who sent a request, and
`limits` how large its body may be.
"""
