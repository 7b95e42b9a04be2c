import VaultCore
import VaultCrypto

/// Something that the user should hear, though the operation goes on.
package enum Notice: Hashable, Sendable {
    case olderRevision(found: Int, seen: Int)
    /// The file is not older than one seen here, but its copy of these folders is.
    case olderSections([Folder])
    /// A member with grants cannot catch up by a write.
    case behindRevocation(hasGrants: Bool)
    /// A write also took over those that this machine saw in another copy. `gaining` have more
    /// access for it.
    case caughtUpOnMembers(gaining: [Member])
    /// A write also took over the removal or demotion of these members, from another copy or from git's history.
    case caughtUpOnRevocations([String])
    /// Local state cannot be written, so an old copy would not be caught up with the removal.
    case revocationNotRemembered
    /// The list of what a member knows was made without git's history.
    case pastCommitsUnread
    case hiddenByLocal(EntryName)
    /// A read gave these local entries, where others get shared ones.
    case replacedByLocal([EntryName])
    /// The tag `not-secret` was taken off, since the new value does not look like the one that it described.
    case secretAgain(EntryName)
    /// Earlier values went as a side effect.
    case erasedHistory(EntryName, count: Int)
    case droppedByMerge(commit: String, count: Int)
    case fileGoneOnOneSide
    case gitWasSetUp
    case gitConvertsLineEnds(add: String, to: String)
    /// Edits that the member may no longer share were saved there.
    case keptAside(path: String)
    case madeKeyFile(path: String)
}

package enum PassphrasePurpose: Equatable, Sendable {
    case vault
    /// Another copy of the vault, whose passphrase was changed.
    case otherCopy
    case keyFile
    case protected(EntryName)
    case newVault, newMember, newKeyFile
    case newProtected(EntryName)
}

/// How this module reaches a person. It never prints or prompts by itself.
package protocol Interaction: Sendable {
    /// Nil where nobody can be asked. `attempt` counts from 1, and a later one follows a wrong answer.
    func passphrase(for purpose: PassphrasePurpose, attempt: Int) throws -> Passphrase?
    func notice(_ notice: Notice)
    /// Whether a program that this module starts may ask the person something.
    var mayAsk: Bool { get }
    /// Shows how far long work has come, until the result is released.
    func progress(_ title: String) -> (_ done: Int, _ total: Int) -> Void
}

extension Interaction {
    package var mayAsk: Bool { false }
    package func progress(_ title: String) -> (_ done: Int, _ total: Int) -> Void { { _, _ in } }
}

/// For callers that must neither ask nor tell.
package struct Unattended: Interaction {
    package init() {}
    package func passphrase(for purpose: PassphrasePurpose, attempt: Int) -> Passphrase? { nil }
    package func notice(_ notice: Notice) {}
}

/// Passes each notice on once.
final class Notifier {
    private let interaction: any Interaction
    private var told: Set<Notice> = []

    init(_ interaction: any Interaction) { self.interaction = interaction }

    func tell(_ notice: Notice) {
        if told.insert(notice).inserted { interaction.notice(notice) }
    }
}
