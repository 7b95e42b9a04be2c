/// Which of a conflict's versions to keep.
package enum Resolution: Equatable, Sendable {
    case ours, theirs
    case version(Int)
}

extension Draft {
    /// What the entry holds, still protected if it is. Nil if it is absent or removed.
    package func content(_ name: EntryName) throws -> Content? { try entry(name)?.current() }

    package func contains(_ name: EntryName) throws -> Bool {
        try entry(name)?.status ?? .removed != .removed
    }

    /// Creates or changes the entry. Returns false, and adds no version, if it holds exactly this already.
    /// `keepingSecret` says what sealed fields cannot show: that only the protection changes. `settling` lets the
    /// change end a conflict, and `erasing` takes all earlier versions.
    @discardableResult
    package mutating func put(
        _ content: Content, at name: EntryName, keepingSecret: Bool = false, settling: Bool = false,
        erasing: Bool = false
    ) throws -> Bool {
        let content = try content.validated()
        var entry = try entry(name) ?? Entry(name: name)
        let earlier = settling && entry.status == .conflict ? nil : try entry.current()
        guard earlier != content else { return false }
        let rotation = keepingSecret ? entry.versions.last?.rotation : nil
        entry.append(content, by: stamp, rotation: rotation, purging: erasing)
        try store(entry)
        return true
    }

    /// Returns false if there is nothing to remove. A purge also takes the history of a removed entry.
    @discardableResult
    package mutating func remove(_ name: EntryName, purge: Bool = false, settling: Bool = false) throws -> Bool {
        guard var entry = try entry(name) else { return false }
        if !purge, !settling { _ = try entry.current() }
        guard (purge ? entry.versions[...] : entry.heads).contains(where: { $0.content != nil }) else { return false }
        entry.append(nil, by: stamp, purging: purge)
        try store(entry)
        return true
    }

    /// Erases every value but the current one, and returns how many that was. An entry in conflict is left alone.
    package mutating func eraseHistory(of name: EntryName) throws -> Int {
        guard var entry = try entry(name), entry.earlierValueCount > 0, entry.status != .conflict,
            let head = entry.versions.last
        else { return 0 }
        let count = entry.earlierValueCount
        entry.append(nil, by: stamp, purging: true)
        if head.content != nil { entry.append(head.content, by: head.stamp, rotation: head.rotation) }
        try store(entry)
        return count
    }

    /// Copies or moves each entry, as one step: a name may be a source and a target. A move takes history along, so
    /// that purging the new name leaves nothing under the old one. To a section with other readers,
    /// it takes only the current value.
    package mutating func transfer(_ pairs: [(from: EntryName, to: EntryName)], moving: Bool) throws {
        var sources: [Entry] = []
        for pair in pairs {
            guard let source = try entry(pair.from), try source.current() != nil else {
                throw VaultError.noEntry(pair.from)
            }
            guard pair.from != pair.to else { throw VaultError.entryExists(pair.to) }
            sources.append(source)
        }
        let layout = recipients.roster.layout
        let exposure = Exposure(recipients.roster)
        for var source in sources where moving {
            source.moveAway(by: stamp)
            try store(source)
        }
        for (pair, source) in zip(pairs, sources) {
            var target = try entry(pair.to) ?? Entry(name: pair.to)
            guard target.status == .removed else { throw VaultError.entryExists(pair.to) }
            let hasOtherReaders = layout.folder(holding: pair.from) != layout.folder(holding: pair.to)
            var marked = source
            for index in marked.versions.indices where marked.versions[index].content != nil {
                marked.versions[index].rotation = exposure.rotation(
                    source.versions[index].rotation, from: pair.from, to: pair.to)
            }
            if moving, !hasOtherReaders {
                target.receive(marked)
            } else if let current = marked.versions.last {
                target.append(
                    current.content, by: stamp, id: moving ? current.id.moved : nil, rotation: current.rotation)
            }
            try store(target)
        }
    }

    /// Brings back version `number`, or the value before the current state. Returns the number that it took.
    @discardableResult
    package mutating func restore(_ name: EntryName, version number: Int? = nil) throws -> Int {
        guard var entry = try entry(name) else { throw VaultError.noEntry(name) }
        let current = try entry.current()
        let previous = entry.versions.dropLast().lastIndex { $0.content != nil }.map { $0 + entry.firstNumber }
        guard let number = number ?? previous else { throw VaultError.nothingToRestore(name) }
        guard let version = entry.version(number), let content = version.content else {
            throw VaultError.noVersion(number, of: name)
        }
        guard content != current else { return number }
        entry.append(content, by: stamp, rotation: version.rotation)
        // To bring back a protected version is to protect the entry again.
        if content.protection != nil { entry.purgeHistory(where: \.holdsValueInTheClear) }
        try store(Exposure(recipients.roster).keepingMarks(of: [entry], in: entry))
        return number
    }

    /// Ends a conflict with a version that descends from every side. Returns false if there is no conflict.
    @discardableResult
    package mutating func resolve(_ name: EntryName, with resolution: Resolution) throws -> Bool {
        guard var entry = try entry(name) else { throw VaultError.noEntry(name) }
        guard entry.status == .conflict else { return false }
        let number =
            switch resolution {
            case .ours: entry.number - entry.headCount + 1
            case .theirs: entry.number
            case .version(let number): number
            }
        guard let chosen = entry.version(number) else { throw VaultError.noVersion(number, of: name) }
        entry.append(chosen.content, by: stamp, rotation: chosen.rotation)
        try store(Exposure(recipients.roster).keepingMarks(of: [entry], in: entry))
        return true
    }
}
