import VaultCrypto

/// Says which secrets someone has been able to read who no longer may: under their present name, under one that they
/// were moved or copied from, or as an equal value of another entry.
package struct Exposure {
    /// The epoch of a value that is exposed, where no whereabouts would show why.
    static let carried: UInt64 = 0

    /// The changes by which someone stopped reading something, oldest first.
    let losses: [MemberStep]
    let epochs: EpochTable
    let layout: Layout
    private var knownValues: KnownValues?

    /// `isWanted` narrows it to some of the losses.
    init(_ roster: Roster, where isWanted: (MemberStep) -> Bool) {
        losses = roster.steps.filter { step in
            guard let before = step.before?.access else { return false }
            return step.after?.access.readsAll(of: before) != true && isWanted(step)
        }
        epochs = EpochTable(roster)
        layout = roster.layout
    }

    package init(_ roster: Roster) { self.init(roster) { _ in true } }

    /// Also finds equal values, among all that `vault` keeps and the key opens. It reads them once, when first needed.
    /// `past` is for one that is narrowed to a single member.
    package func comparingValues(in vault: Vault?, and past: PastReading? = nil) -> Exposure {
        var result = self
        result.knownValues = vault.map { KnownValues(in: $0, by: self, past: past) }
        return result
    }

    package func includes(_ entry: Entry) -> Bool {
        guard !losses.isEmpty, !entry.isTaggedNotSecret else { return false }
        return entry.heads.contains { head in
            head.content != nil
                && (includes(head.rotation, under: entry.name) || equalValue(to: head, of: entry) != nil)
        }
    }

    func includes(_ rotation: Rotation, under name: EntryName) -> Bool {
        guard rotation.epoch != Self.carried else { return !losses.isEmpty }
        return !losses(of: epochs.whereabouts(of: rotation.epoch), under: name).isEmpty
    }

    /// Where someone who may not read `entry` has read the secret of `head` under another name.
    func equalValue(to head: Version, of entry: Entry) -> Whereabouts? { knownValues?.whereabouts(of: head, in: entry) }

    /// The losses that left someone knowing the secret, newest first. None is listed past a removal, which holds under
    /// every name.
    func losses(of whereabouts: Whereabouts, under name: EntryName) -> [MemberStep] {
        let name = name.text.utf8
        var found: [MemberStep] = []
        for loss in losses.reversed() {
            guard loss.link > whereabouts.link, found.last == nil || found.last?.after != nil else { break }
            guard loss.after?.access.role(in: name) == nil,
                loss.before?.access.role(in: name) != nil || loss.takes(whereabouts.elsewhere)
            else { continue }
            found.append(loss)
        }
        return found
    }
}

extension MemberStep {
    /// For a step that is a loss.
    fileprivate func takes(_ place: Whereabouts.Elsewhere) -> Bool {
        switch place {
        case .nowhere: false
        case .folder(let folder): before?.access.reads(folder) == true && after?.access.reads(folder) != true
        case .anywhere: true
        }
    }
}
