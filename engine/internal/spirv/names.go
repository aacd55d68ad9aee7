package spirv

// Op is an instruction: a core one, or one of the set GLSL.std.450.
type Op uint32

// glsl marks the numbers of GLSL.std.450. Core opcodes have 16 bits.
const glsl Op = 1 << 16

// The instructions for [Module.Apply], named as the specifications name them.
const (
	CompositeConstruct   Op = 80
	ConvertFToU          Op = 109
	ConvertFToS          Op = 110
	ConvertSToF          Op = 111
	ConvertUToF          Op = 112
	FConvert             Op = 115
	Bitcast              Op = 124
	FNegate              Op = 127
	IAdd                 Op = 128
	FAdd                 Op = 129
	ISub                 Op = 130
	FSub                 Op = 131
	IMul                 Op = 132
	FMul                 Op = 133
	FDiv                 Op = 136
	LogicalOr            Op = 166
	LogicalAnd           Op = 167
	Select               Op = 169
	IEqual               Op = 170
	SLessThan            Op = 177
	FOrdEqual            Op = 180
	FOrdLessThan         Op = 184
	FOrdLessThanEqual    Op = 188
	ShiftRightArithmetic Op = 195
	ShiftLeftLogical     Op = 196
	BitwiseOr            Op = 197
	BitwiseXor           Op = 198
	BitwiseAnd           Op = 199

	RoundEven = glsl | 2
	Trunc     = glsl | 3
	FAbs      = glsl | 4
	Floor     = glsl | 8
	Ceil      = glsl | 9
	Sqrt      = glsl | 31
	SMin      = glsl | 39
	SMax      = glsl | 42
	Fma       = glsl | 50
)

// FloatControl is an execution mode of SPV_KHR_float_controls.
type FloatControl uint32

// The float controls for [Module.Declare].
const (
	DenormPreserve           FloatControl = 4459
	SignedZeroInfNaNPreserve FloatControl = 4461
	RoundingModeRTE          FloatControl = 4462
	RoundingModeRTZ          FloatControl = 4463

	// capabilityAfterMode is how far each control's capability is numbered after it.
	capabilityAfterMode = 5
)

const (
	opExtension         Op = 10
	opExtInstImport     Op = 11
	opExtInst           Op = 12
	opMemoryModel       Op = 14
	opEntryPoint        Op = 15
	opExecutionMode     Op = 16
	opCapability        Op = 17
	opTypeVoid          Op = 19
	opTypeBool          Op = 20
	opTypeInt           Op = 21
	opTypeFloat         Op = 22
	opTypeVector        Op = 23
	opTypeRuntimeArray  Op = 29
	opTypeStruct        Op = 30
	opTypePointer       Op = 32
	opTypeFunction      Op = 33
	opConstant          Op = 43
	opFunction          Op = 54
	opFunctionEnd       Op = 56
	opVariable          Op = 59
	opLoad              Op = 61
	opStore             Op = 62
	opAccessChain       Op = 65
	opDecorate          Op = 71
	opMemberDecorate    Op = 72
	opCompositeExtract  Op = 81
	opControlBarrier    Op = 224
	opLoopMerge         Op = 246
	opSelectionMerge    Op = 247
	opLabel             Op = 248
	opBranch            Op = 249
	opBranchConditional Op = 250
	opReturn            Op = 253
)

const (
	capabilityShader  = 1
	capabilityFloat16 = 9
	capabilityFloat64 = 10
	capabilityInt64   = 11

	addressingLogical = 0
	memoryGLSL450     = 1
	modelGLCompute    = 5
	modeLocalSize     = 17

	storageInput    = 1
	storageFunction = 7
	storageBuffer   = 12

	decorationBlock         = 2
	decorationArrayStride   = 6
	decorationBuiltIn       = 11
	decorationCoherent      = 23
	decorationBinding       = 33
	decorationDescriptorSet = 34
	decorationOffset        = 35
	decorationNoContraction = 42

	builtInWorkgroupID        = 26
	builtInLocalInvocationID  = 27
	builtInGlobalInvocationID = 28

	loopDontUnroll          = 2
	scopeWorkgroup          = 2
	semanticsAcquireRelease = 0x8
	semanticsBufferMemory   = 0x40
)
