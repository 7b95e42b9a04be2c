import VaultMigration

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// Turns a key's values into bytes and back.
public protocol SecretSerializing: Sendable {
    /// The bytes to store.
    func encode<Value: Encodable>(_ value: Value) throws -> Data
    /// The value that `data` holds.
    func decode<Value: Decodable>(_ type: Value.Type, from data: Data) throws -> Value
}

/// Writes XML property lists, and reads XML and binary ones. The value must encode as a dictionary or an array.
public struct PropertyListSecretSerializer: SecretSerializing {
    /// The value as an XML property list.
    public func encode<Value: Encodable>(_ value: Value) throws -> Data {
        let encoder = PropertyListEncoder()
        encoder.outputFormat = .xml
        let data = try encoder.encode(value)
        // What is nested too deeply to be read back must not be stored.
        _ = try PropertyList.safeToDecode(Array(data))
        return data
    }

    /// The value in a property list of either kind.
    public func decode<Value: Decodable>(_ type: Value.Type, from data: Data) throws -> Value {
        try PropertyListDecoder().decode(type, from: Data(PropertyList.safeToDecode(Array(data))))
    }
}

extension SecretSerializing where Self == PropertyListSecretSerializer {
    /// Stores values as property lists.
    public static var propertyList: Self { Self() }
}
