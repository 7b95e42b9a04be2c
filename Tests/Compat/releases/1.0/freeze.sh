#!/bin/sh -e
# How the release made its machine. Every value is made up.
vault init --key
printf personal | vault add mine
vault init secrets.vault --key
printf first | vault add app/token
printf 'second-token-value' | vault set app/token - --field username=ci --note 'a note' --owner ops --tag prod \
    --expires 2020-01-01
printf 'it'\''s\ntwo lines\n' | vault add app/text --raw
printf '\000\377' | vault add binary --raw
printf gone | vault add removed
vault rm removed
printf JBSWY3DPEHPK3PXP | vault add otp
printf '%064d' 7 | vault add r2/media --r2 --account-id "$(printf '%032d' 1)" --access-key-id "$(printf '%032d' 2)" \
    --bucket media --endpoint http://127.0.0.1:1
printf guarded | VAULT_PROTECT_PASSPHRASE=inner vault add protected --protect --kdf interactive
printf 'only here' | vault add own --local
printf 'still only here' | vault set own --local

vault member add ci --new-key --role writer >ci.key
vault member add leaver --new-key --role writer >leaver.key
VAULT_NEW_PASSPHRASE='a locked key' vault keygen --passphrase --kdf interactive -o locked.key >locked.pub
vault member add backup "$(cat locked.pub)"
VAULT_NEW_PASSPHRASE='a member passphrase' vault member add recovery --passphrase --role owner --kdf interactive
cp secrets.vault before-removal.vault
vault member rm leaver
cp secrets.vault theirs.vault
printf theirs | vault --vault theirs.vault set disputed
printf ours | vault set disputed
vault remote set s3://media/secrets.vault --credentials r2/media

vault export -o export.json
vault export app/ --format csv -o export.csv
vault export r2/ --format r2-json -o export-r2.json

# Two vaults that another machine sealed to this one's key. Only one is accepted.
own_key=$(vault pubkey)
vault keygen -o stranger.key
for name in accepted unknown; do
    (
        export XDG_STATE_HOME="$XDG_RUNTIME_DIR" VAULT_KEY_FILE=stranger.key VAULT_FILE="$name.vault"
        vault init
        printf 'from elsewhere' | vault add gift
        vault member add friend "$own_key" >"$name.pin"
    )
done
vault --vault accepted.vault trust "$(cat accepted.pin)"
