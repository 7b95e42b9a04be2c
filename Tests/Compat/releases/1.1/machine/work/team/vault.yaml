# Commit this file. It holds no secret, only references to them.
default: dev
vars:
  DB_HOST: vault://$env/DB_HOST
  DB_PASSWORD: vault://$env/DB_PASSWORD
environments:
  dev:
    vars:
      PORT: 3000
  prod:
    vars:
      PORT: 443
