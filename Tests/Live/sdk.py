"""Has Cloudflare's SDK do what create, rotate and revoke do: sdk.py ACCOUNT. It runs only against a stand-in."""

import os
import sys

from cloudflare import Cloudflare

EXPIRY = "2099-01-02T00:00:00Z"


def main() -> None:
    account = sys.argv[1]
    # The strict mode fails on a reply that does not fit the SDK's own types.
    client = Cloudflare(base_url=os.environ["CLOUDFLARE_API_BASE_URL"], _strict_response_validation=True)
    tokens = client.accounts.tokens

    groups = {group.name: group.id for group in tokens.permission_groups.list(account_id=account)}
    policy = {
        "effect": "allow",
        "resources": {f"com.cloudflare.edge.r2.bucket.{account}_default_media": "*"},
        "permission_groups": [{"id": groups["Workers R2 Storage Bucket Item Read"]}],
    }
    name = "media object-read-only"
    first = tokens.create(account_id=account, name=name, policies=[policy], expires_on=EXPIRY)

    old = tokens.get(first.id, account_id=account)
    new = tokens.create(account_id=account, name=old.name, policies=[policy], expires_on=EXPIRY)

    listed = tokens.list(account_id=account, include_expired=True, page=1, per_page=50)
    assert [token.id for token in listed] == [old.id, new.id] and new.value
    assert tokens.delete(old.id, account_id=account).id == old.id


if __name__ == "__main__":
    main()
