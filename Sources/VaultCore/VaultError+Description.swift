/// The cause, in one line. The command line and the library share it; hints are the command line's own.
extension VaultError: CustomStringConvertible {
    package var description: String {
        switch self {
        case .noVault(let path): path.map { "there is no vault at \($0)" } ?? "no vault was found"
        case .noHome: "there is no home folder to keep this in"
        case .outOfMemory: "there is not enough memory to hash the passphrase"
        case .keptChanging(let path): "another program kept replacing \(path) during the write"
        case .noEntry(let name): "there is no entry '\(name.text.withoutAssignedValue)'"
        case .noField(let field, let name): "'\(name)' has no field '\(field.withoutAssignedValue)'"
        case .noVersion(let number, let name): "'\(name)' keeps no value as version \(number)"
        case .nothingToRestore(let name): "'\(name)' keeps no earlier value"
        case .noMember(let name): "there is no member '\(name)'"
        case .emptyFolder("/"): "there is no entry outside a folder"
        case .emptyFolder(let prefix): "there is no entry under '\(prefix)'"
        case .onlyLocal(let name): "there is no shared entry '\(name)'"
        case .wouldErase(let name, let count):
            "protecting '\(name)' again erases \(count) \(count == 1 ? "value" : "values") that it has held in the clear"
        case .importClash(let first, let others):
            "'\(first)' \(others == 0 ? "is" : "and \(others) more are") already there, with other fields"
        case .needsWriter(let folders, let members):
            "this needs someone who writes \(folders.map { "'\($0)'" }.joined(separator: ", ")): "
                + members.prefix(10).map { "'\($0)'" }.joined(separator: " or ")
        case .outsideGrants(let name): "'\(name.withoutAssignedValue)' is outside the folders that you have access to"
        case .locked(let reason): reason.description
        case .unwritable(let name): "a fault in vault would have spoiled '\(name)', so nothing was written"
        case .damaged(let damage): "the vault is damaged: \(damage.description)"
        case .notAVault: "the file is not a vault"
        case .legacyPlaintext: "the file is plaintext, not a sealed vault"
        case .newerFormat(let version): "the vault has format \(version), and this release reads only formats 1 and 2"
        case .entryExists(let name): "'\(name)' already exists"
        case .fileExists(let path): "\(path) already exists"
        case .memberExists(let name): "the member '\(name)' already has that name or key"
        case .inConflict(let name): "'\(name)' is in conflict"
        case .ambiguousReference(let text): "'\(text)' is both an entry and a field of another entry"
        case .unfinishedGitMerge: "git is merging this vault, and the other side is not merged in yet"
        case .untrusted(let reason): reason.description
        case .roleTooLow(let needed): "this needs the role \(needed.name), which the key in use does not have"
        case .invalid(let reason): reason.description
        case .pastLimit(let limit): "past a limit: \(limit.rule)"
        }
    }
}

extension LockReason {
    fileprivate var description: String {
        switch self {
        case .noKeyYet: "no key was given, and this machine has none yet"
        case .noKey: "the vault is locked, and no key or passphrase was given"
        case .notAMember, .notInThisCopy: "the key in use does not open this vault"
        case .notAMemberOfCopy: "the key in use does not open the other copy of the vault"
        case .needsNewPassphrase: "a new passphrase is needed, and none was given"
        case .wrongPassphrase: "wrong passphrase"
        case .noPassphraseMember: "a passphrase was given, but this vault opens only with a key"
        case .badKey(let source, let fault): "\(source) \(fault.description)"
        case .unreadable(let source, let reason): "cannot read the file that \(source) names: \(reason)"
        case .keyCommandFailed: "the key command failed"
        case .keyAsCommand: "the key command is a key, not a command"
        case .keyFileNeedsPassphrase: "the key is locked with a passphrase, and none was given"
        case .keeper(let fault): fault.description
        case .needsProtectPassphrase(let name): "'\(name)' is protected, and its passphrase was not given"
        case .wrongProtectPassphrase(let name): "wrong passphrase for the protected entry '\(name)'"
        }
    }
}

extension KeyTextFault {
    fileprivate var description: String {
        switch self {
        case .notAKey: "is not a vault key"
        case .mistyped: "is mistyped or cut short: its checksum does not match"
        case .publicInsteadOfSecret: "is a public key, where the secret key is needed"
        case .secretInsteadOfPublic: "is a secret key, where the public key is needed"
        case .unusable: "is not a key that anything can be sealed to"
        case .ssh(let fault): fault.description
        case .badKeeperLines: "is kept by a keyring or by age, and a line of its file is missing or wrong"
        }
    }
}

extension Damage {
    fileprivate var description: String {
        switch self {
        case .convertedByGit: "git converted its line ends, because .gitattributes calls it text"
        case .lineEnds: "its line ends were converted, as if it were text"
        case .size: "it was cut short or added to"
        case .header: "its header is not valid"
        case .slots: "its key slots are not valid"
        case .manifest: "its manifest is not valid"
        case .signature: "its signature does not match"
        case .roster: "its list of members is not valid"
        case .section: "one of its sections is not valid"
        case .page: "a page of entries is not valid"
        case .entry: "an entry is not valid"
        }
    }
}

extension Distrust {
    fileprivate var description: String {
        switch self {
        case .unknownVault: "this vault is not trusted on this machine yet"
        case .pinMissing: "the file is not the pinned vault, or is older than the pin"
        case .otherVaultAtPath: "a different vault was at this path before"
        case .forkedRoster: "the file's members were changed apart from the list that this machine knows"
        case .signerNotAWriter: "the file, or a section of it, was signed by someone who may not write to it"
        case .signerRemoved(let name): "the file was signed by a key of '\(name)' that may no longer write"
        case .differentVaults: "the files are different vaults, not copies of one"
        case .forkNeedsOwner: "both copies changed the members, and only an owner on both sides can merge that"
        case .pinnedKeyCannotFound: "a pin names another vault, so no new vault can be made with it"
        case .plaintextAtKnownPath: "a sealed vault was at this path before, and plaintext has replaced it"
        case .undoneRemovalNeedsOwner(let commit):
            "the commit \(commit.prefix(10)) has a removal or demotion that this file lacks, and only an owner can do it again"
        case .gitCannotAnswer(let reason):
            "git cannot say whether a member was removed, so nothing was written: \(reason)"
        case .behindRevocation:
            "this copy is from before a member lost access, and with grants you cannot seal all of it anew"
        case .damagedState:
            "this machine's record of the members is damaged, and may know of a removal that the file lacks"
        case .unreadableState(let path): "this machine's record of trust cannot be read: \(path)"
        }
    }
}

extension Invalid {
    fileprivate var description: String {
        switch self {
        case .name(let subject, let rule): "\(subject) \(rule)"
        case .noFields: "an entry needs at least one field"
        case .missingField(let field, let kind): "an \(kind.name) entry needs the field \(field)"
        case .emptyPassphrase: "the passphrase is empty"
        case .publicKey(let fault): "the member's key \(fault.description)"
        case .pin: "a vault id or pin is 64 hex digits"
        case .selfRemoval: "nobody can remove or demote themselves"
        case .notAPassphraseMember: "the key in use is not a passphrase of this vault"
        }
    }
}

extension String {
    /// A name that is not found may be `NAME=secret`, typed where only the name belongs.
    fileprivate var withoutAssignedValue: String {
        utf8.firstIndex(of: UInt8(ascii: "=")).map { String(decoding: utf8[...$0], as: UTF8.self) + "…" } ?? self
    }
}
