# Translation memory, en to ko. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: 여름 세일
  Our lowest prices of the season, online and in store.: 온라인과 매장에서 이번 시즌 최저가를 만나 보세요.
  Save <g id="1">30%</g> on all summer clothing until Sunday.: 일요일까지 여름 의류 전 품목을 <g id="1">30% 할인</g>합니다.
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: 리넨 셔츠, 가벼운 원피스, 샌들까지 모두 포함됩니다. 할인은 결제 시 적용됩니다.
  Delivery is free on orders over €50.: 50유로 초과 주문 시 무료로 배송해 드립니다.
  '<g id="1">Find your nearest store</g>': '<g id="1">가까운 매장 찾기</g>'
  New arrivals: 신상품
  Fresh colours for the last warm evenings.: 늦여름 저녁에 어울리는 산뜻한 컬러.
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 오래도록 입을 수 있는 부드러운 면, <g id="1">Harbour</g> 컬렉션을 만나 보세요.
  Striped cotton jumper: 스트라이프 면 스웨터
  Canvas jacket with deep pockets: 깊은 주머니가 달린 캔버스 재킷
  Back to school: 새 학기 준비
  Bags and bottles that last the whole school year.: 학년 내내 튼튼하게 쓰는 가방과 물병.
  Item: 상품
  Price: 가격
  Backpack: 백팩
  €39.90 each: 개당 39.90유로
  Water bottle: 물병
  €12.50 each: 개당 12.50유로
  Every backpack comes with a 5-year guarantee.: 모든 백팩에는 5년 품질 보증이 제공됩니다.
  Free returns: 무료 반품
  Changed your mind? Send it back at no cost.: 마음이 바뀌셨나요? 무료로 반품하세요.
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Wrenmoor에서 구매한 모든 상품은 60일 이내에 반품할 수 있습니다. 세일 상품은 착용하지 않고 라벨이 붙어 있어야 합니다.
  Join the Wrenmoor Club: Wrenmoor 클럽에 가입하세요
  It is free to join, and the rewards start today.: 가입은 무료, 혜택은 오늘부터 시작됩니다.
  '<g id="1">10% off</g> your first order': 첫 주문 <g id="1">10% 할인</g>
  Early access to every sale: 모든 세일 우선 입장
  '<g id="1">Become a member</g> in under a minute.': 1분이면 <g id="1">회원 가입</g>이 끝납니다.
  Ready for rain: 비 오는 날도 문제없이
  Light jackets that keep the weather out.: 비바람을 막아 주는 가벼운 재킷.
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: StormShell 재킷은 무게가 280그램에 불과하며 자체 주머니에 접어 넣을 수 있습니다.
  Now <g id="1">€89</g> instead of €129.: 정가 129유로, 지금은 <g id="1">89유로</g>.
  Repair &amp; rewear: 고쳐서 다시 입기
  Good clothes deserve a second life.: 좋은 옷은 다시 입을 가치가 있습니다.
  Bring us a broken zip or a torn seam, and we will mend it for free.: 고장 난 지퍼나 뜯어진 솔기를 가져오시면 무료로 수선해 드립니다.
  Trade in an old jacket and get a €15 gift card.: 헌 재킷을 가져오시면 15유로 기프트 카드를 드립니다.
  One more weekend outdoors: 한 번 더, 야외에서 보내는 주말
  Everything you need for a night under the stars.: 별빛 아래 하룻밤에 필요한 모든 것.
  Get 25% off tents and sleeping bags.: 텐트와 침낭을 25% 할인합니다.
  The complete family set costs €1,299.50, delivery included.: 패밀리 풀세트는 배송비 포함 1,299.50유로입니다.
  Not sure what to pack? Read our <g id="1">camping guide</g>.: 무엇을 챙길지 고민되시나요? <g id="1">캠핑 가이드</g>를 읽어 보세요.
  Late-night shopping: 심야 쇼핑
  An evening of music, drinks and special offers.: 음악과 음료, 특별 혜택이 함께하는 저녁.
  Our stores stay open until 9 pm on 28 August.: 8월 28일에는 전 매장이 오후 9시까지 영업합니다.
  The first 100 visitors receive a gift card.: 선착순 100분께 기프트 카드를 드립니다.
  A first look at autumn: 미리 만나는 가을
  Warm layers for cooler mornings.: 쌀쌀한 아침을 위한 따뜻한 레이어드.
  Members save <g id="1">20%</g> on all knitwear this week.: 이번 주 회원은 니트 전 품목을 <g id="1">20% 할인</g>받습니다.
  Boots made for the hills: 산길을 위한 부츠
  Waterproof leather, comfortable from the first step.: 첫걸음부터 편안한 방수 가죽.
  Our walking boots start at €119.: 워킹 부츠를 119유로부터 만나 보세요.
