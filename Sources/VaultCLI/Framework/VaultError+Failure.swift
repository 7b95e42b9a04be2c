import VaultCore
import VaultText

extension VaultError: Explainable {
    var failure: Failure {

        let (status, hint) = advice
        return Failure(status, description, hint: hint)
    }

    private var advice: (ExitStatus, String?) {
        switch self {

        case .noVault: (.failed, "Make one with `vault init`, or name one with --vault or VAULT_FILE.")
        case .noHome: (.failed, "Set HOME.")
        case .outOfMemory: (.failed, "Free some memory, or use a key instead of a passphrase.")
        case .unwritable: (.failed, "The file is as it was. Please report this, with the command that you ran.")
        case .keptChanging: (.failed, "Nothing was written. Run the command again.")
        case .noEntry: (.notFound, "`vault ls` lists the entries.")
        case .emptyFolder("/"): (.notFound, "Select a folder as PREFIX/.")
        case .emptyFolder: (.notFound, "`vault ls` lists the entries.")
        case .onlyLocal: (.notFound, "Local entries are never exported, and `vault rm` takes --local for them.")
        case .wouldErase: (.usage, "Nothing was changed. To go ahead, add --yes.")
        case .importClash:
            (.conflict, "Nothing was imported. Add --overwrite or --skip-existing, or choose a --prefix.")
        case .needsWriter: (.untrusted, "Nothing was changed. Leave it to one of them; in git, abort first.")
        case .outsideGrants:
            (.untrusted, "`vault member ls` shows your folders. An owner changes them with `vault member access`.")
        case .noField(_, let name): (.notFound, "`vault show \(name.word)` lists its fields.")
        case .noVersion(_, let name), .nothingToRestore(let name):
            (.notFound, "`vault history \(name.word)` lists what is kept.")
        case .noMember: (.notFound, "`vault member ls` lists the members.")
        case .locked(let reason): (.locked, reason.hint)
        case .damaged(.lineEnds): (.damaged, "Copy it again as binary. In git, `vault git setup` marks it so.")
        case .damaged(.convertedByGit):
            (
                .damaged,
                "Add the line `*.vault -text` to .gitattributes, then commit the vault again from a clone where it opens."
            )
        case .damaged(.page), .damaged(.section), .damaged(.entry), .damaged(.size):
            (.damaged, "Restore it from git or a backup, or save what is intact with `vault verify --salvage NEW`.")
        case .damaged: (.damaged, "Restore it from git, the remote or a backup.")
        case .notAVault: (.damaged, "Check --vault and VAULT_FILE. If it is a legacy store, `vault migrate` seals it.")
        case .legacyPlaintext: (.damaged, "If it is a legacy store, `vault migrate` seals it in place.")
        case .newerFormat: (.damaged, "Install a newer release of vault.")
        case .entryExists(let name): (.conflict, "Choose another name, or change it with `vault set \(name.word)`.")
        case .fileExists: (.conflict, "Nothing was overwritten. Choose another path.")
        case .memberExists:
            (
                .conflict,
                "`vault member ls` lists the members. One whom only another copy has goes with `vault member rm` too."
            )
        case .inConflict(let name):
            (.conflict, "`vault resolve \(name.word)` shows both sides, and with --ours or --theirs picks one.")
        case .ambiguousReference: (.conflict, "Add the field, as in NAME:value, or rename one with `vault mv`.")
        case .unfinishedGitMerge: (.conflict, "Run `vault merge` first, or abort the merge in git.")
        case .untrusted(let reason): (.untrusted, reason.hint)
        case .roleTooLow:
            (
                .untrusted,
                "An owner can change that with `vault member role` or `vault member access`. `vault member ls` shows each folder's role."
            )
        case .invalid(.selfRemoval): (.untrusted, "Another owner has to do it.")
        case .invalid(.notAPassphraseMember): (.usage, "Add one with `vault member add NAME --passphrase`.")
        case .invalid(.publicKey(.ssh(let fault))): (.badInput, fault.hint)
        case .invalid(.publicKey):
            (.badInput, "The new member gets theirs from `vault pubkey`. For the file of an SSH key, use --ssh.")
        case .invalid(.pin): (.badInput, "`vault info` prints both on a machine that trusts the vault.")
        case .invalid(.noFields): (.badInput, "To remove the entry, use `vault rm`.")
        case .invalid, .pastLimit: (.badInput, "Nothing was changed.")
        }
    }
}

extension LockReason {
    fileprivate var hint: String {
        switch self {
        case .noKeyYet:
            "Run `vault keygen -o ~/.config/vault/key`, and send an owner the public key that it prints. If you have a key, set VAULT_KEY_FILE or VAULT_KEY."
        case .noKey:
            "Set VAULT_KEY, VAULT_KEY_FILE or VAULT_PASSPHRASE, or run `vault unlock` on a terminal. A default key file that is no member's is passed over. If you are new here, run `vault keygen` and send an owner the public key."
        case .notAMember:
            "Check which key is set, or send an owner the output of `vault pubkey`. If they have added you, pull; a branch from before you joined needs a merge of the main branch."
        case .notInThisCopy:
            "It opened another copy here. Either this branch is from before you joined: merge the main branch into it. Or an owner has removed you."
        case .notAMemberOfCopy:
            "If its passphrase was changed, set VAULT_NEW_PASSPHRASE. Otherwise leave this to a member of both copies. "
                + "Where two owners removed each other, one first lets the other back in with `vault member add`."
        case .wrongPassphrase: "Try again. VAULT_PASSPHRASE and VAULT_PASSPHRASE_FILE come before the prompt."
        case .needsNewPassphrase(let variable): "Run this on a terminal, or set \(variable)."
        case .noPassphraseMember: "Unset VAULT_PASSPHRASE and VAULT_PASSPHRASE_FILE, or set VAULT_KEY_FILE."
        case .badKey(_, .ssh(let fault)): fault.hint
        case .badKey(_, .badKeeperLines): "It needs a public-key line, and an item or the absolute path of an identity."
        case .badKey: "A secret key is one line that starts with vaultsk1_, or an OpenSSH private key."
        case .keeper(let fault): fault.hint
        case .unreadable: "It takes a path. A key itself goes in VAULT_KEY."
        case .keyCommandFailed: "VAULT_KEY_COMMAND must print the key and exit 0."
        case .keyAsCommand: "A key itself goes in VAULT_KEY."
        case .keyFileNeedsPassphrase: "Run `vault unlock` on a terminal, or set VAULT_PASSPHRASE."
        case .needsProtectPassphrase: "Run this on a terminal, or set VAULT_PROTECT_PASSPHRASE."
        case .wrongProtectPassphrase: "It is the entry's own passphrase, not the vault's."
        }
    }
}

extension Distrust {
    fileprivate var hint: String {
        switch self {
        case .unknownVault: "Get its id or a pin from an owner, and run `vault trust ID`. In CI, set VAULT_ID."
        case .pinMissing: "Check VAULT_ID and which key is set, or fetch the current copy of the vault."
        case .otherVaultAtPath: "If you replaced it on purpose, run `vault trust`."
        case .forkedRoster: "An owner closes the fork with `vault merge`. To take this side instead, run `vault trust`."
        case .signerNotAWriter: "Do not use this file. Restore it from git, the remote or a backup."
        case .signerRemoved:
            "On an old branch, merge the newer one. If it is an old copy that you know to be good, `vault trust` accepts this one file. `vault git check` says whether git undid the removal."
        case .differentVaults: "To bring entries over, pipe `vault export` into `vault import -`."
        case .forkNeedsOwner:
            "Leave the merge to an owner. If nobody owns both sides, an owner of one runs `vault merge --my-members`."
        case .undoneRemovalNeedsOwner:
            "Nothing was written. An owner runs `vault git repair` or, if this branch lacks that commit, merges it. Then pull the result."
        case .gitCannotAnswer:
            "Mend what git names. If you know that this file has the newest members, VAULT_GIT=off writes without asking git."
        case .pinnedKeyCannotFound: "Unset VAULT_ID, and use a key from `vault keygen` or a passphrase."
        case .plaintextAtKnownPath: "Restore the vault. If the plaintext is yours, move it away and use `vault import`."
        case .behindRevocation:
            "Bring in the newer copy first: `git pull`, `vault sync` or `vault merge FILE`. If git undid the change, an owner runs `vault git repair`."
        case .damagedState: "Put the newest copy of the vault in place, which mends it. `vault trust` accepts this one."
        case .unreadableState: "Check its permissions, or write it anew with `vault trust`."
        }
    }
}

extension EntryName {
    /// The name as one word of a shell line in a hint.
    var word: String { ShellQuoting.word(text) }
}
