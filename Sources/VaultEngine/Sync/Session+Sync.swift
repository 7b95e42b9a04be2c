import VaultCore
import VaultRemote

package struct SyncReport: Sendable {
    /// The merges that changed the local file, in order.
    package fileprivate(set) var merges: [Merge] = []
    package fileprivate(set) var didUpload = false
    /// The store lacks something that this copy has, and a reader does not upload.
    package fileprivate(set) var isRemoteBehind = false

    /// The entries to which the store brought something.
    package var incoming: [EntryName] { Set(merges.flatMap(\.incoming)).sorted() }
}

extension Session {
    /// Pulls, verifies, merges and pushes, until the store holds this copy's file. `approve` is asked, with no lock
    /// held, about a merge that `needsConsent`. `didMerge` hears of each stored merge, even if a later step fails.
    package func sync(
        with store: RemoteStore, approve: (Merge) -> Bool, didMerge: @escaping (Merge) -> Void = { _ in }
    ) throws(SyncError) -> SyncReport {
        var run = SyncRun(session: self, store: store, didMerge: didMerge)
        return try run.finish(approve: approve)
    }
}

private struct SyncRun {
    /// Each lost race is another machine's success, so only a crowd uses up the rounds.
    private static let rounds = 30
    /// Refusals of an upload while the object stays the same.
    private static let stalls = 3

    let session: Session
    let store: RemoteStore
    let didMerge: (Merge) -> Void
    var report = SyncReport()
    var hasProbed = false

    private var mayWrite: Bool { session.team.roster.allows(session.key.publicKey, as: .writer) }

    mutating func finish(approve: (Merge) -> Bool) throws(SyncError) -> SyncReport {
        var refusal = SyncError.contended
        var refusedTags: [ETag?] = []
        for round in 1...Self.rounds {
            guard let (vault, tag) = try pull(approve: approve) else { return report }
            guard mayWrite else {
                report.isRemoteBehind = true
                return report
            }
            if session.verdict.isBehindRevocation, vault.roster.head != session.team.roster.head {
                // The store must not be given a file that is sealed to a member known to be removed.
                try locally { () throws(VaultError) in try session.update { $0.resealAll() } }
                continue
            }
            guard refusedTags.count(where: { $0 == tag }) < Self.stalls else { break }
            do {
                if try push(vault, replacing: tag) { return report }
                refusal = .contended
            } catch .remote(.throttled) {
                refusal = .remote(.throttled)
            }
            refusedTags.append(tag)
            store.object.client.backoff.wait(after: min(round, 4))
        }
        throw refusal
    }

    /// Merges what the store holds. Returns the file to upload and the tag to replace, or nil if the store has it.
    private mutating func pull(approve: (Merge) -> Bool) throws(SyncError) -> (vault: Vault, tag: ETag?)? {
        try locally(session.refresh)
        // A changed file is compared with the store's in full: git may have put an older one here.
        let known = session.remoteState.tag(of: session.vault, in: store)
        switch try remotely({ () throws(RemoteError) in try store.object.download(unless: known) }) {
        case .unchanged:
            try requireNoConflicts()
            return nil
        case .missing:
            try requireNoConflicts()
            return (session.vault, nil)
        case .found(let bytes, let tag):
            let copy: Vault
            do {
                copy = try session.openCopy(ByteSource(bytes))
                try copy.checkEveryPage()
            } catch { throw .remoteCopy(error) }
            if copy.digest != session.vault.digest { try merge(copy, approve: approve) }
            try requireNoConflicts()
            guard copy.digest == session.vault.digest else { return (session.vault, tag) }
            session.remoteState.remember(tag, of: copy, in: store)
            return nil
        }
    }

    private mutating func merge(_ copy: Vault, approve: (Merge) -> Bool) throws(SyncError) {
        try locally(session.requireFinishedMerge)
        var result = try locally { () throws(VaultError) in try session.merge(copy, consent: false) }
        if case .needsConsent(let merge) = result, approve(merge) {
            result = try locally { () throws(VaultError) in try session.merge(copy, consent: true) }
        }
        guard case .merged(let merge) = result else { throw .declined }
        guard merge.outcome != .ours else { return }
        report.merges.append(merge)
        didMerge(merge)
    }

    private func requireNoConflicts() throws(SyncError) {
        guard session.vault.conflictCount == 0 else { throw .conflicts(try locally(session.vault.conflicts)) }
    }

    /// Returns false if another machine wrote first.
    private mutating func push(_ vault: Vault, replacing tag: ETag?) throws(SyncError) -> Bool {
        try locally(vault.checkEveryPage)
        let bytes = try locally(vault.file.source.readAll)
        if !hasProbed { try remotely(store.object.requirePreconditions) }
        hasProbed = true
        let upload = try remotely { () throws(RemoteError) in try store.object.upload(bytes, replacing: tag) }
        guard case .stored(let newTag) = upload else { return false }
        if let newTag { session.remoteState.remember(newTag, of: vault, in: store) }
        report.didUpload = true
        return true
    }
}
