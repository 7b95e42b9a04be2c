#!/bin/sh -e
# What 1.1 added to its machine, after 1.0's script. Every value is made up.

# A project in git, with a vault of format 2.
git init -q --template= -b main team
cd team
git config vault.setup false
printf 'PORT=3000\nDB_HOST=db.internal\nDB_PASSWORD=made-up-for-dev\n' >.env
printf 'PORT=443\nDB_HOST=db.internal\nDB_PASSWORD=made-up-for-prod\n' >.env.production
vault init secrets.vault --key
vault adopt .env prod=.env.production
rm .env .env.production
vault member add dev --new-key --only dev/=writer >../dev.key
vault member add contractor --new-key --only dev/ >../contractor.key
printf leaked | vault add purged
printf travels | vault add old-name
git add .
git commit -qm start
vault rm purged --purge
vault mv old-name new-name
git commit -qam 'purge and move'
vault member rm contractor
git commit -qam 'remove the contractor'

git switch -qc topic
printf from-topic | vault add dev/TOPIC
git commit -qam topic
git switch -q main
printf from-main | vault add dev/MAIN
printf mine | vault add dev/OWN --local
git commit -qam main
vault git check
git config --unset vault.setup
git gc -q
cd ..

# The new forms of a key.
ssh-keygen -q -t ed25519 -N '' -C made-up -f ssh.key
vault --vault team/secrets.vault member add ssh --ssh ssh.key.pub --only prod/ >ssh.pin
git -C team commit -qam 'add an SSH key'
age-keygen -o age.identity
cp dev.key kept.key
vault key keep age --identity age.identity --key-file kept.key
