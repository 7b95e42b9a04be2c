/// Why a vault could not be opened, read or changed. No case holds a value or a key.
package enum VaultError: Error, Equatable, Sendable {

    case noVault(path: String?)
    case noHome
    case outOfMemory
    /// Something that takes no lock, such as git, kept replacing the file during a write.
    case keptChanging(path: String)
    /// A fault in this program made an entry that no reader would open. Nothing was written.
    case unwritable(EntryName)

    case noEntry(EntryName)
    case noField(String, in: EntryName)
    case noVersion(Int, of: EntryName)
    case nothingToRestore(EntryName)
    case noMember(String)
    /// With its last `/`. On its own, that stands for the entries outside any folder.
    case emptyFolder(String)
    /// A shared entry was asked for, and only a local one has the name.
    case onlyLocal(EntryName)

    case locked(LockReason)

    case damaged(Damage)
    case notAVault
    case legacyPlaintext
    case newerFormat(Int)

    case entryExists(EntryName)
    case fileExists(path: String)
    case memberExists(String)
    case inConflict(EntryName)
    case ambiguousReference(String)
    case unfinishedGitMerge
    /// The change would erase this many kept values of the entry, and nobody agreed to that.
    case wouldErase(EntryName, count: Int)
    /// Entries that an import would replace unasked.
    case importClash(first: EntryName, others: Int)

    case untrusted(Distrust)
    case roleTooLow(needed: Role)
    /// An entry or folder that the member has no grant for, whether or not it exists.
    case outsideGrants(String)
    /// Sections would have to be sealed anew that the key in use may not write. `members` may write them all.
    case needsWriter(folders: [Folder], members: [String])

    case invalid(Invalid)
    case pastLimit(Limit)
}

package enum LockReason: Equatable, Sendable {
    case noKey
    /// This machine has no key, and no passphrase could do instead.
    case noKeyYet
    case notAMember
    /// The key is a member's in the newest copy that this machine has seen.
    case notInThisCopy
    case notAMemberOfCopy
    case wrongPassphrase
    case needsNewPassphrase(variable: String)
    case noPassphraseMember
    /// `source` names a variable or an option.
    case badKey(source: String, KeyTextFault)
    case unreadable(source: String, reason: String)
    case keyCommandFailed
    case keyAsCommand
    case keyFileNeedsPassphrase
    case keeper(KeeperFault)
    case needsProtectPassphrase(EntryName)
    case wrongProtectPassphrase(EntryName)
}

package enum KeyTextFault: Error, Equatable, Sendable {
    case notAKey, mistyped, publicInsteadOfSecret, secretInsteadOfPublic, unusable
    case ssh(SSHKeyFault)
    /// Of a `KeptKey`.
    case badKeeperLines
}

/// The part of a file that failed its checks.
package enum Damage: Equatable, Sendable {
    case lineEnds, convertedByGit, size, header, slots, manifest, signature, roster, section, page, entry
}

package enum Distrust: Equatable, Sendable {
    case unknownVault
    case pinMissing
    case otherVaultAtPath
    case forkedRoster
    case signerNotAWriter
    case signerRemoved(name: String)
    case differentVaults
    case forkNeedsOwner
    case pinnedKeyCannotFound
    case plaintextAtKnownPath
    case unreadableState(path: String)
    case damagedState
    /// The copy is from before a removal, and the key in use cannot seal all of it anew.
    case behindRevocation

    /// Git's history has a removal that this file lacks, and closing that fork takes an owner.
    case undoneRemovalNeedsOwner(commit: String)
    /// With git's reason. Its history may hold a removal that this file lacks.
    case gitCannotAnswer(String)
}

package enum Invalid: Equatable, Sendable {
    /// What kind of name it is, such as "an entry name", and the rule that it breaks.
    case name(String, rule: String)
    case noFields
    case missingField(String, Kind)
    case emptyPassphrase
    case publicKey(KeyTextFault)
    case pin
    case selfRemoval
    case notAPassphraseMember
}
