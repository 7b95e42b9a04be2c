import VaultCore
import VaultCrypto
import VaultText

/// The members after a commit that removed or demoted someone.
struct Revoking {
    let commit: String
    let recipients: Recipients

    var roster: Roster { recipients.roster }
}

/// The members of one file, beside newer ones that this machine has seen, and so whom a write is sealed to.
struct Membership {
    /// The file's, or later ones.
    private(set) var newest: Recipients
    /// The newest members took something from a key that the file is still sealed to.
    private(set) var isBehindRevocation: Bool
    private let file: Vault
    private let key: PublicKey
    /// A commit with a removal on another line of members, which this key may not do again.
    private var commitNeedingOwner: String?

    /// `forks` are members from git's history, whose removals the others lack.
    init(of file: Vault, verdict: Trust.Verdict, forks: [Revoking], key: any MemberKey, time: Timestamp) {
        self.file = file
        self.key = key.publicKey
        newest = verdict.newerRecipients ?? file.recipients
        isBehindRevocation = verdict.isBehindRevocation
        for fork in forks where !newest.roster.members(revokedBy: fork.roster).isEmpty {
            isBehindRevocation = true
            // Nobody can sign their own demotion.
            if let closed = try? newest.takingOverRevocations(of: fork.recipients, key: key, time: time),
                member.map(closed.roster.keeps) == true
            {
                newest = closed
            } else {
                commitNeedingOwner = fork.commit
            }
        }
    }

    var member: Member? { newest.roster.member(key) ?? file.roster.member(key) }
    var hasOthers: Bool { file.roster.members.count > 1 || newest.roster.members.count > 1 }
    /// Both in this file and among the newest members, which is what it takes to seal all of it anew.
    var hasWholeVault: Bool { member?.access.isWholeVault == true && file.sections.allSatisfy(\.isReadable) }
    /// Those whom the newest members let do more than the file's do.
    var aheadOfFile: [Member] {
        newest.roster.head == file.roster.head ? [] : newest.roster.members(gainingOver: file.roster)
    }

    /// Git must never undo a removal, so an old branch catches up with it in its next write. It also catches up with someone
    /// who has come and gone, if that lets nobody in: what is written now is not exposed to them.
    var forWriting: Recipients {
        guard newest.roster.head != file.roster.head, !isBehindRevocation else { return newest }
        let losesNothing = newest.roster.hasRevocations(unknownTo: file.roster) && aheadOfFile.isEmpty && hasWholeVault
        return losesNothing ? newest : file.recipients
    }

    /// Throws where this key cannot shut out everyone who must be.
    func requireAbleToCatchUp() throws {
        if let commit = commitNeedingOwner { throw VaultError.untrusted(.undoneRemovalNeedsOwner(commit: commit)) }
        guard !isBehindRevocation || hasWholeVault else { throw VaultError.untrusted(.behindRevocation) }
    }
}
