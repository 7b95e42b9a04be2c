import VaultText

extension Entry {
    /// Leaves room for a page's padding below the 4 GiB that its length can express.
    private static let largest = 3 << 30

    func encoded() throws -> EncodedEntry {
        guard versions.count <= UInt16.max else { throw VaultError.pastLimit(.entryBytes) }
        // No reader would open it, so a fault in a merge must stop the write here.
        guard (1...max(1, versions.count)).contains(headCount), idsAreDistinct else {
            throw VaultError.unwritable(name)
        }
        var bytes = Bytes()
        bytes.reserveCapacity(versions.reduce(64) { $0 + 256 + ($1.content?.byteCount ?? 0) })
        bytes.append(label: name.text)
        bytes.append(status.rawValue)
        bytes.append(u32: 0)
        let start = bytes.count
        bytes.append(u16: headCount)
        bytes.append(u16: versions.count)
        for version in versions { version.encode(to: &bytes) }
        bytes.append(ids: pruned)
        bytes.append(ids: purged)
        guard bytes.count <= Self.largest else { throw VaultError.pastLimit(.entryBytes) }
        var size = Bytes()
        size.append(u32: bytes.count - start)
        bytes.replaceSubrange(start - 4..<start, with: size)
        return EncodedEntry(bytes: bytes[...], nameSize: name.text.utf8.count)
    }

    /// `reader` stands after the name.
    init(_ name: EntryName, from reader: inout ByteReader) throws {
        let status = try reader.u8()
        _ = try reader.u32()
        let headCount = try reader.u16()
        let count = try reader.u16()
        try reader.require(headCount >= 1 && headCount <= count)
        var versions: [Version] = []
        for _ in 0..<count { versions.append(try Version(from: &reader)) }
        self.init(
            name: name, versions: versions, headCount: headCount, pruned: try reader.ids(), purged: try reader.ids())
        try reader.require(reader.isAtEnd && status == self.status.rawValue && idsAreDistinct)
    }

    private var idsAreDistinct: Bool {
        guard versions.count + pruned.count + purged.count > 1 else { return true }
        let all = knownIDs.sorted()
        return all.indices.dropFirst().allSatisfy { all[$0 - 1] != all[$0] }
    }
}

extension Version {
    fileprivate func encode(to bytes: inout Bytes) {
        bytes.append(id: id)
        bytes.append(u32: depth)
        bytes.append(time: time)
        bytes.append(label: author)
        bytes.append(ids: parents)
        bytes.append(content?.kind.rawValue ?? 0)
        guard let content else { return }
        bytes.append(time: rotation.time)
        bytes.append(word: rotation.epoch)
        content.encode(to: &bytes)
    }

    fileprivate init(from reader: inout ByteReader) throws {
        let (id, depth, time, author, parents) = try (
            reader.id(), reader.u32(), reader.time(), reader.label(), reader.ids()
        )
        let code = try reader.u8()
        guard code != 0 else {
            self.init(id: id, depth: depth, time: time, author: author, parents: parents)
            return
        }
        let kind = try reader.require(Kind(rawValue: code))
        let rotation = Rotation(time: try reader.time(), epoch: try reader.word())
        self.init(
            id: id, depth: depth, time: time, author: author, parents: parents,
            content: try Content(kind: kind, from: &reader), rotation: rotation)
    }
}

extension Content {
    /// Everything but the kind, which also tells a version from a tombstone.
    func encode(to bytes: inout Bytes) {
        bytes.append(flag: protection != nil)
        if let protection { bytes.append(kdf: protection) }
        bytes.append(flag: metadata.expires != nil)
        if let expires = metadata.expires { bytes.append(time: expires) }
        bytes.append(flag: metadata.position != nil)
        if let position = metadata.position { bytes.append(u32: Int(position)) }
        bytes.append(u32: metadata.note.utf8.count)
        bytes += metadata.note.utf8
        bytes.append(label: metadata.owner)
        bytes.append(u16: metadata.tags.count)
        for tag in metadata.tags { bytes.append(label: tag) }
        bytes.append(u16: fields.count)
        for field in fields {
            bytes.append(label: field.name)
            bytes.append(flag: field.isLiteral)
            bytes.append(u32: field.value.count)
            bytes += field.value
        }
    }

    fileprivate init(kind: Kind, from reader: inout ByteReader) throws {
        let protection = try reader.flag() ? try reader.kdfParameters() : nil
        var metadata = Metadata()
        var fields = [Field]()
        if try reader.flag() { metadata.expires = try reader.time() }
        if try reader.flag() { metadata.position = UInt32(try reader.u32()) }
        metadata.note = try reader.text(reader.u32())
        metadata.owner = try reader.label(orEmpty: true)
        for _ in 0..<(try reader.u16()) {
            let tag = try reader.label()
            try reader.require(
                metadata.tags.last?.precedesInBytes(tag) != false && metadata.tags.count < Limit.tags.maximum)
            metadata.tags.append(tag)
        }
        let count = try reader.u16()
        try reader.require(count >= 1 && count <= Limit.fields.maximum)
        fields.reserveCapacity(count)
        var previous = UnsafeRawBufferPointer(start: nil, count: 0)
        for _ in 0..<count {
            let name = try reader.fieldName(after: &previous)
            let isLiteral = try reader.flag()
            fields.append(Field(name, try reader.copy(reader.u32()), isLiteral: isLiteral))
        }
        self.init(kind: kind, sorted: fields, metadata: metadata, protection: protection)
    }
}

extension [UInt8] {
    mutating func append(id: VersionID) {
        append(word: id.high)
        append(word: id.low)
    }

    fileprivate mutating func append(ids: [VersionID]) {
        append(u32: ids.count)
        for id in ids { append(id: id) }
    }
}

extension ByteReader {
    fileprivate mutating func id() throws -> VersionID { VersionID(high: try word(), low: try word()) }

    fileprivate mutating func ids() throws -> [VersionID] {
        var ids: [VersionID] = []
        for _ in 0..<(try u32()) {
            let id = try id()
            try require(ids.last.map { $0 < id } != false)
            ids.append(id)
        }
        return ids
    }
}
