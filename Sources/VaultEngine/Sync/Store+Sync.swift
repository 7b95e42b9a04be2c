import VaultCore
import VaultRemote

package struct SyncReport: Sendable {
    /// The merges that changed the local file, in order.
    package fileprivate(set) var merges: [MergeSummary] = []
    package fileprivate(set) var didUpload = false
    /// The store lacks something that this copy has, and a reader does not upload.
    fileprivate var isRemoteBehind = false

    /// The entries to which the store brought something.
    package var incoming: [EntryName] { Set(merges.flatMap(\.incoming)).sorted() }
}

extension Store {
    /// Pulls, verifies, merges and pushes, until the remote holds this copy's file. `approve` is asked, with no lock
    /// held, about a merge that needs consent. `didMerge` hears of each stored merge, even if a later step fails.
    package func sync(
        warn: (SyncWarning) -> Void, approve: (MergeSummary) -> Bool,
        didMerge: @escaping (MergeSummary) -> Void = { _ in }
    ) throws -> SyncReport {
        var remote = try remoteStore()
        if let reason = remote.fallbackReason { warn(.setUnusable(reason)) }
        if remote.endpoint.isExposed { warn(.plainHTTP(remote.endpoint)) }
        while true {
            var run = SyncRun(store: self, merger: Merger(into: shared), remote: remote, didMerge: didMerge)
            do {
                let report = try run.finish(approve: approve)
                if report.isRemoteBehind { warn(.readerCannotUpload) }
                return report
            } catch let error as RemoteError {
                guard error == .unknownKey, let name = remote.signer, let other = remote.withKey(in: setup.variables)
                else { throw SyncError.store(error, at: remote.location, signer: remote.signer) }
                warn(.setRefused(name))
                remote = other
            }
        }
    }
}

private struct SyncRun {
    /// Each lost race is another machine's success, so only a crowd uses up the rounds.
    private static let rounds = 100
    /// Uploads that may fail while the object stays the same. A busy store gets more, since it says why.
    private static let stalls = 3
    private static let stallsWhileBusy = 8

    let store: Store
    let merger: Merger
    let remote: RemoteStore
    let didMerge: (MergeSummary) -> Void
    var report = SyncReport()
    var hasProbed = false

    private var shared: SharedCopy { store.shared }

    mutating func finish(approve: (MergeSummary) -> Bool) throws -> SyncReport {
        var refusal: RemoteError?
        var refusedTags: [ETag?] = []
        var pace = SyncPace(store.remoteState, now: store.setup.now)
        defer { pace.remember() }
        if store.remoteState.tag(of: shared.vault, in: remote) == nil { pace.giveWayToCrowd() }
        for _ in 1...Self.rounds {
            guard let (vault, tag) = try pull(approve: approve) else { return report }
            guard (try? store.require(.writer)) != nil else {
                report.isRemoteBehind = true
                return report
            }
            try store.prepareToWrite(in: .shared)
            if shared.membership.isBehindRevocation {
                // The store must not be given a file that is sealed to a member known to be removed.
                try store.transact { try $0.resealAll() }
                continue
            }
            guard refusedTags.count(where: { $0 == tag }) < (refusal == nil ? Self.stalls : Self.stallsWhileBusy) else {
                break
            }
            refusedTags.append(tag)
            refusal = nil
            try vault.checkEveryPage()
            if try probeOnce() { pace.startRound() }
            switch try push(vault, replacing: tag) {
            case .stored(let newTag?):
                store.remoteState.remember(newTag, of: vault, in: remote)
                return report
            // Without a tag, only the next download shows that the file arrived.
            case .stored(nil): continue
            case .overtaken: pace.waitAfterLoss()
            case .postponed(let reason, let askedSeconds):
                refusal = reason
                pace.waitAfterLoss(toBusyStore: true, askedSeconds: askedSeconds)
            }
        }
        throw refusal ?? SyncError.contended
    }

    /// Merges what the store holds. Returns the file to upload and the tag to replace, or nil if the store has it.
    private mutating func pull(approve: (MergeSummary) -> Bool) throws -> (vault: Vault, tag: ETag?)? {
        try store.refresh()
        // A changed file is compared with the store's in full: git may have put an older one here.
        let known = store.remoteState.tag(of: shared.vault, in: remote)
        switch try remote.object.download(unless: known) {
        case .unchanged:
            try requireNoConflicts()
            return nil
        case .missing:
            try requireNoConflicts()
            return (shared.vault, nil)
        case .found(let bytes, let tag):
            let copy: Vault
            do {
                copy = try merger.open(ByteSource(bytes))
                try copy.checkEveryPage()
            } catch let error as VaultError { throw SyncError.remoteCopy(error) }
            if copy.digest != shared.vault.digest { try merge(copy, approve: approve) }
            try requireNoConflicts()
            guard copy.digest == shared.vault.digest else { return (shared.vault, tag) }
            store.remoteState.remember(tag, of: copy, in: remote)
            return nil
        }
    }

    private mutating func merge(_ copy: Vault, approve: (MergeSummary) -> Bool) throws {
        try store.prepareToWrite(in: .shared)
        if copy.roster.hasSections {
            merger.earlierCopy = store.remoteState.lastCopy().flatMap { try? merger.open($0, mayAsk: false) }
        }
        let summary = try merger.pull(copy) { if !approve($0) { throw SyncError.declined } }
        guard summary.changesFile else { return }
        report.merges.append(summary)
        didMerge(summary)
    }

    private func requireNoConflicts() throws {
        guard try shared.vault.conflictCount == 0 else { throw SyncError.conflicts(try store.conflicts()) }
    }

    /// Returns whether the store had to be tried.
    private mutating func probeOnce() throws -> Bool {
        guard !hasProbed, !store.remoteState.hasPassedProbe(remote) else { return false }
        try remote.object.requirePreconditions()
        hasProbed = true
        store.remoteState.rememberProbe(of: remote)
        return true
    }

    private mutating func push(_ vault: Vault, replacing tag: ETag?) throws -> RemoteObject.Upload {
        let upload = try remote.object.upload(vault.file.source.readAll(), replacing: tag)
        if case .stored = upload { report.didUpload = true }
        return upload
    }
}
