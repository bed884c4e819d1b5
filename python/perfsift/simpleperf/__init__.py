"""A stand-in for the NDK's simpleperf_report_lib, on perfsift's engine."""

from ._report_lib import (
    GetReportLib,
    ProtoFileReportLib,
    ReportLib,
    SetReportOptionsForReportLib,
)
from ._structs import (
    CallChainEntryStructure,
    CallChainStructure,
    EventCounterStructure,
    EventCountersViewStructure,
    MappingStruct,
    SampleStruct,
    SymbolStruct,
    Thread,
)
from ._tracing import EventStruct, TracingDataFormatStruct, TracingFieldFormatStruct

# A protobuf trace gives the same objects as a recording does.
ProtoCallChain = CallChainStructure
ProtoCallChainEntry = CallChainEntryStructure
ProtoEvent = EventStruct
ProtoMapping = MappingStruct
ProtoSample = SampleStruct
ProtoSymbol = SymbolStruct

# These describe the NDK's native calls. Scripts name them only in annotations.
BuildIdPairStructure = DsoAddress = FeatureSectionStructure = object
ReportLibStructure = ReportUtilsStructure = object

__all__ = [
    "BuildIdPairStructure",
    "CallChainEntryStructure",
    "CallChainStructure",
    "DsoAddress",
    "EventCounterStructure",
    "EventCountersViewStructure",
    "EventStruct",
    "FeatureSectionStructure",
    "GetReportLib",
    "MappingStruct",
    "ProtoCallChain",
    "ProtoCallChainEntry",
    "ProtoEvent",
    "ProtoFileReportLib",
    "ProtoMapping",
    "ProtoSample",
    "ProtoSymbol",
    "ReportLib",
    "ReportLibStructure",
    "ReportUtilsStructure",
    "SampleStruct",
    "SetReportOptionsForReportLib",
    "SymbolStruct",
    "Thread",
    "TracingDataFormatStruct",
    "TracingFieldFormatStruct",
]
