import VaultCrypto

extension Roster {
    /// Whether this roster is `other` or comes after it: it extends it, or closes it as the losing side of a fork.
    package func supersedes(_ other: Roster) -> Bool {
        if contains(other.head) { return true }
        return links.indices.contains { index in
            links[index].record.closes.contains(other.head)
                && signerLineage(at: index).contains { other.allows($0, as: .owner) }
        }
    }

    /// As `supersedes`, for a roster that is trusted already: a fork that it closed counts, whoever closed it.
    package func covers(_ other: Roster) -> Bool { covers(pin: other.head) }

    package func covers(pin: Bytes32) -> Bool { contains(pin) || links.contains { $0.record.closes.contains(pin) } }

    func hasSameMembers(as other: Roster) -> Bool { !revokesAnything(in: other) && !other.revokesAnything(in: self) }

    /// The key that signed a record, and the earlier keys that handed over to it with their own signature.
    private func signerLineage(at index: Int) -> [PublicKey] {
        var keys = [links[index].signer.key]
        for link in links[..<index].reversed() {
            for revocation in link.revocations where revocation.member.key == link.signer.key {
                if case .replaceKey(_, let key, _, _) = revocation.change, key == keys.last {
                    keys.append(link.signer.key)
                }
            }
        }
        return keys
    }

    /// The keys that `key` replaced through changes of passphrase, newest first.
    package func predecessors(of key: any MemberKey) -> [any MemberKey] {
        var keys: [any MemberKey] = []
        for revocation in links.flatMap(\.revocations).reversed() {
            let current = keys.last ?? key
            guard case .replaceKey(_, let new, _, let box) = revocation.change, new == current.publicKey,
                let old = current.open(firstOf: [box], context: []).map(KeyPair.init),
                old.publicKey == revocation.member.key
            else { continue }
            keys.append(old)
        }
        return keys
    }

    /// Whether a key of the `earlier` roster has since been removed, demoted or replaced.
    package func revokesAnything(in earlier: Roster) -> Bool {
        earlier.members.contains { !keeps($0) }
    }

    /// Whether a record that `earlier` lacks removes, demotes or replaces a key.
    package func hasRevocations(unknownTo earlier: Roster) -> Bool {
        links(unknownTo: earlier).contains { !$0.revocations.isEmpty }
    }

    package var hasAnyRevocation: Bool { links.contains { !$0.revocations.isEmpty } }

    /// Those whom this roster lets do more than `earlier` does.
    package func members(gainingOver earlier: Roster) -> [Member] {
        members.filter { member in
            !earlier.members.contains { $0.origin == member.origin && $0.access.includes(member.access) }
        }
    }

    /// Whether the chain ever took something from this key.
    func hasRevoked(_ key: PublicKey) -> Bool {
        links.contains { $0.revocations.contains { $0.member.key == key } }
    }

    var closedHashes: Set<Bytes32> { Set(links.flatMap(\.record.closes)) }

    /// The records that `other` neither has nor has closed.
    func links(unknownTo other: Roster) -> [RosterLink] {
        let known = other.closedHashes.union(other.links.map(\.record.hash))
        return links.filter { !known.contains($0.record.hash) }
    }

    func steps(unknownTo other: Roster) -> [MemberStep] {
        let unknown = Set(links(unknownTo: other).map(\.record.hash))
        return steps.filter { unknown.contains(links[$0.link].record.hash) }
    }

    /// Those whom this roster removed or demoted, and who still hold their place in `fork` or have signed in it.
    package func revocations(undoneBy fork: Roster) -> [Member] {
        guard !supersedes(fork), !fork.supersedes(self) else { return [] }
        return (fork.members + fork.links(unknownTo: self).map(\.signer)).filter {
            hasRevoked($0.key) && !keeps($0)
        }
    }
}
